<shelf>
  <book year="1851" pages="635">Moby-Dick</book>
  <book year="1818" pages="280">Frankenstein</book>
  <book year="1897" pages="418">Dracula</book>
</shelf>
