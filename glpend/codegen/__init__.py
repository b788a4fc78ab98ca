"""Records equations as an expression graph, and generates code and derivatives from it."""
