"""What a Python caller gives (lists, tables, paths, taught relations), in the forms that the stages take."""
