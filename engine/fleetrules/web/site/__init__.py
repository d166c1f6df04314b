"""The engine without a server: building the static site, and what runs in its workers."""
