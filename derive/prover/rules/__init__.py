"""The mathematics of each head: how it is built, simplified and differentiated."""
