from knocklab_dashboard.app import main

main()
