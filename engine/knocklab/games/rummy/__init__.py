"""What the knock rummies share."""
