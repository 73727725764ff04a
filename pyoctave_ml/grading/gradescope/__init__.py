"""The autograder for Gradescope: `building` makes the zip, and `running` is what it runs there."""
