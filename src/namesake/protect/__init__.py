"""Mask, translate, restore, check and try again, for any back end. Imports no torch."""
