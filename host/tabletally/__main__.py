"""The entry point. On a Pi the first imports take long enough for Ctrl+C to arrive among them."""


def main() -> None:
    try:
        from tabletally.util.imports import importing_for_good

        with importing_for_good():
            from tabletally import cli
    except KeyboardInterrupt:
        raise SystemExit("Aborted!") from None
    cli.main()


if __name__ == "__main__":
    main()
