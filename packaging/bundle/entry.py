"""Where the bundle starts. With no Python to call, it also stands in as an agent's process."""

import sys

from ai.contest import host

if sys.argv[1:2] == [host.FLAG]:
    host.main(sys.argv[2:])
else:
    from desktop.main import main

    main()
