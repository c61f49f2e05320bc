from drollery.main import main

raise SystemExit(main())
