"""Due dates, times of handing in and late penalties."""
