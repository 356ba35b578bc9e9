"""Numbers are compared by value. `matching` pairs their digits, and `review` judges what that leaves open."""
