from harvest.cli.main import main

raise SystemExit(main())
