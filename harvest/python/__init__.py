"""The functions that `import harvest` offers."""
