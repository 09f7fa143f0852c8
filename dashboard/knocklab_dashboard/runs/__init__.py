"""An answer on a page: opening it from a link, waiting for it, saving it and handing it on."""
