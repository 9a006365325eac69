<!-- A phone that calls others on its switch, and is called by them. tgl/switch.tgl says which
     events go together. {partner} prints as the number of the other phone. -->
<Model name="subscriber" source="On Hook">
  <State name="On Hook">
    <Arc event="lift receiver" to="Off Hook" probability="0.2"/>
    <Arc event="dialed by {partner}" to="Ringing"/>
  </State>
  <State name="Off Hook">
    <Arc event="dial {partner}" to="Calling" probability="0.8"/>
    <Arc event="hang up" to="Exit"/>
  </State>
  <State name="Calling">
    <Arc event="answered" to="Connected" probability="0.8"/>
    <Arc event="hang up" to="Exit"/>
  </State>
  <State name="Ringing">
    <Arc event="answer" to="Connected" probability="0.6"/>
    <Arc event="missed call" to="On Hook"/>
  </State>
  <State name="Connected">
    <Arc event="talk" to="Connected" probability="0.6"/>
    <Arc event="hang up" to="Exit"/>
    <Arc event="disconnect" to="Off Hook"/>
  </State>
</Model>
