"""Perceptron."""

from derive.derivation import Chapter

chapter = Chapter("perceptron", "Perceptron", "感知机", "", {})
