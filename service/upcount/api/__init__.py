"""The HTTP API. A route reads its request, calls a layer below, and writes the reply."""
