from alignwidget.cli import main

main(prog_name="alignwidget")
