"""Where one strategy's edge over another comes from."""
