"""Steps and results turned into pictures and sentences."""
