"""Layouts as users get them: counted, drawn at random, or spoilt on purpose."""
