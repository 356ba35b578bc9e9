"""Hugging Face translation models, run on CTranslate2. Only `conversion` imports torch and transformers."""
