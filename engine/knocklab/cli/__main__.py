from knocklab.cli.main import main

main()
