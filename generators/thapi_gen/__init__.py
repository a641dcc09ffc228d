"""Turns an API's headers and spec into wrappers, look-up tables and an event schema."""
