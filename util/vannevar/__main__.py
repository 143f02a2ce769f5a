import sys

from vannevar.cli.main import main

sys.exit(main())
