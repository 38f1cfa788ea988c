"""Tools that store notebook outputs, measure expected ranges, bundle the widgets and generate the PDF."""
