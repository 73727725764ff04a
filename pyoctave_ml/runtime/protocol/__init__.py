"""What crosses between processes: values, outcomes, and the frames that carry them."""
