"""Lessons: data that says what to show and what to say, step by step."""
