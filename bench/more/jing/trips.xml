<trips>
  <trip day="2020-06-01" by="rail"><stop>Ghent</stop><note>Change here.</note><stop>Lille</stop></trip>
  <trip day="2020-06-03" by="road"><stop>Arras</stop></trip>
</trips>
