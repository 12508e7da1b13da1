"""The lecture decks, as web pages and as PowerPoint files."""
