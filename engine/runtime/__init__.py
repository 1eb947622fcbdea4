"""Playing a subject: inputs, clocks, controllers, poses, and reaching any time."""
