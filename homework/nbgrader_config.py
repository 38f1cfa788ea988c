"""nbgrader's settings for the course."""

c = get_config()  # noqa: F821, as nbgrader supplies it
c.CourseDirectory.course_id = "reading-digits"

# The limit for one cell, in seconds. The default of 30 is too short for training.
c.Execute.timeout = 300

# nbgrader gives 0 to a test cell that writes to standard error, as a warning does.
# This pattern discards all such output. An exception still fails the cell.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "^"
