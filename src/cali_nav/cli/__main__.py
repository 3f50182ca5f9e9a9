import sys

from cali_nav.cli.main import main

sys.exit(main())
