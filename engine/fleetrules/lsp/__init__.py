"""The language server. It speaks the protocol, and gets its answers from editing/."""
