"""The language server. editing/ has the answers; this speaks the protocol."""
