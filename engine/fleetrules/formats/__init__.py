"""Board and puzzle files, as people save them."""
