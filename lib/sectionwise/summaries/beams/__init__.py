"""Beam search for a CPU, where decoding waits on memory: beams share one cache, and searches share each weight read."""
