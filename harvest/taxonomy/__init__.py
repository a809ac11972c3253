"""Classes, and which are kinds of which, from the facts that describe things."""
