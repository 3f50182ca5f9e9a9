from cali_nav.cli.main import main


def cali(*arguments):
    return main([str(argument) for argument in arguments])
