<sightings>
  <bird name="Grey heron" site="weir" date="2024-03-02" count="2"/>
  <bird name="Kingfisher" site="weir" date="2024-04-11" count="1"/>
  <bird name="Lapwing" site="marsh" date="2024-03-09" count="1140"/>
  <bird name="Grey heron" site="marsh" date="2024-05-20" count="5"/>
</sightings>
