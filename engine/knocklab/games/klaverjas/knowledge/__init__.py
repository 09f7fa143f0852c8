"""What a seat knows and believes: hints, Kripke models, and questions about them."""
