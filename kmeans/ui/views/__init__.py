"""Each page's panels. They read an Analysis and change a Spec."""
