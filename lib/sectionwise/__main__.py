from sectionwise.cli import main

raise SystemExit(main())
