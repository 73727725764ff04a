"""Canvas, Moodle and Gradescope: the class that they give, and the grades that they take."""
