import sys

from glpend.cli.main import main

sys.exit(main())
