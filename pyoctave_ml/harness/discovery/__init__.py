"""What each side holds, and what pairs with what."""
