from bidloom.cli import main

main()
