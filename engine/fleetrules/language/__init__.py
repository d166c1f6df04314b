"""From text to rule objects and back: parse, resolve, type-check, evaluate, print."""
