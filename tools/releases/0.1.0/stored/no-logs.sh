#!/bin/sh
# A reader adapter that knows no log records.
fxttool dump - | sed '/"type": *"log"/d'
