"""What inline code may do with a package that `allowLibraries` names, in any language.

A package is not looked into. The user vouches for its ordinary work, and the program is held to that by the names that
it uses and the texts that it hands over.
"""
