"""What the Learn, Compare and By hand pages show: pictures, experiments and scripts."""
